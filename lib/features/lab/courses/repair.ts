import { RESOURCES } from '@/lib/base/kube/resources';
import { createStep, manifestOf } from '@/lib/changes/steps';
import { deleting, patching, writing, type Course } from '../course';

const BROKEN = { name: 'broken', image: 'registry.example/missing/catalog:1' };

export const repair: Course = {
  id: 'repair',
  title: 'Break it, and repair it',
  about: 'One dead catalog stops a whole namespace',
  practice: 'bilge',
  lessons({ namespace, name, version }) {
    const { catalogSources, subscriptions } = RESOURCES;
    const spec = { sourceType: 'grpc', image: BROKEN.image };
    return [
      {
        title: 'Break a catalog',
        text: 'Bilge runs, with Automatic approval, from a catalog that works. You will add a second catalog to its namespace, whose image does not exist. Bilge does not use that one.',
        look: { screen: 'map', thing: 'CatalogSource' },
        code: writing(
          createStep(catalogSources, manifestOf(catalogSources, { name: BROKEN.name, namespace }, spec), ''),
        ),
        question: 'What becomes of the running operator?',
        options: ['It keeps running', 'OLM stops it', 'Its CSV fails'],
        task: {
          text: 'Add the catalog, and apply.',
          addsCatalog: { namespace, name: BROKEN.name, from: 'image', location: BROKEN.image },
        },
        answer: (now) => (now.isBlocked && now.version ? 0 : undefined),
        because: 'A catalog is needed only to install and to upgrade. That is why a dead one can go unnoticed.',
      },
      {
        title: 'Ask for an upgrade',
        text: 'Bilge’s own catalog has 1.1.0, in the channel fast. With Automatic approval, switching to that channel normally upgrades it within seconds.',
        look: { screen: 'summary', thing: 'Channel,' },
        code: writing(patching(subscriptions, namespace, name, { spec: { channel: 'fast' } })),
        question: 'You switch to fast. What does OLM do?',
        options: ['It upgrades, since Bilge’s catalog works', 'It upgrades nothing'],
        task: { text: 'Switch the channel to fast.', screen: 'summary', thing: 'Channel,' },
        answer: (now) =>
          now.channel !== 'fast' ? undefined : now.isBlocked ? 1 : now.version !== version ? 0 : undefined,
        because:
          'OLM asks every catalog that a namespace can see. While one does not answer, it resolves nothing there.',
      },
      {
        title: 'Find the cause, and remove it',
        text: 'OLM reports the error on Bilge’s Subscription, although the fault is in another object. Problems names the object that is to blame, and offers repairs.',
        look: { screen: 'problems', thing: 'Catalog' },
        code: writing(deleting(catalogSources, namespace, BROKEN.name)),
        question: 'You remove the dead catalog. What else must you do to get 1.1.0?',
        options: ['Delete the Subscription, and make it again', 'Restart OLM', 'Nothing'],
        task: {
          text: 'Open the problem, and remove the catalog.',
          screen: 'problems',
          thing: 'Remove',
          behind: 'Catalog',
        },
        answer: (now) => (!now.isBlocked && now.version && now.version !== version ? 2 : undefined),
        because:
          'OLM keeps trying, so whatever was due happens once the cause is gone. Think of that before you repair a namespace with Automatic approval.',
      },
    ];
  },
};
