import type { MapEdge, MapNode } from './object-map';

export interface MapView {
  nodes: MapNode[];
  edges: MapEdge[];
  runsIn: string;
  /** Absent where neither the CSV nor the OperatorGroup says. */
  watches?: string[];
  /** Set where only a copy of the CSV can be seen. */
  isCopy: boolean;
}
