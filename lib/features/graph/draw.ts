import { layoutChannels } from './channels-layout';
import { layoutDeclared } from './declared-layout';
import type { Drawing, GraphView } from './drawing';
import { layoutRoute, type Canvas } from './route-layout';
import type { Scene } from './scene';

const LAYOUTS = { route: layoutRoute, channels: layoutChannels, declared: layoutDeclared };

/** A view of a scene. With a height of `Infinity` nothing folds. Unknown edges leave only Route, with no arrows. */
export function draw(scene: Scene, view: GraphView, canvas: Canvas): Drawing {
  return LAYOUTS[scene.knownHeads ? 'route' : view](scene, canvas);
}
