import { raisedByReading } from '../reading-check';

export default [
  raisedByReading({
    rule: 'unreadable-file',
    title: 'File cannot be read',
    about: 'A file, or one document in it, is not valid YAML or JSON.',
    severity: 'error',
    advice:
      'Line that key up with its siblings, and put quotes around a value that holds ": " or starts with a symbol.',
  }),
  raisedByReading({
    rule: 'not-an-object',
    title: 'Not a catalog object',
    about: 'A document is a list or plain text.',
    severity: 'error',
    advice: 'Give each object as a document of its own.',
  }),
  raisedByReading({
    rule: 'missing-schema',
    title: 'Object has no schema',
    about: 'A document is empty, or has no `schema` field.',
    severity: 'error',
    advice: 'Add schema: olm.package, olm.channel or olm.bundle.',
  }),
  raisedByReading({
    rule: 'duplicate-key',
    title: 'Key given twice',
    about: 'Two keys differ only by case. A key that is simply repeated is a warning, since opm keeps its last value.',
    severity: 'error',
    advice: 'Keep one.',
  }),
  raisedByReading({
    rule: 'invalid-type',
    title: 'Value of the wrong type',
    about: 'A field holds what opm cannot decode, such as a channel named `4.10` without quotes.',
    severity: 'error',
    advice: 'Give the field the type that opm expects.',
  }),
];
