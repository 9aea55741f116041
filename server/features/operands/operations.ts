import * as z from 'zod';
import { apiName, formName, instanceName, operandObjectName, operandScope } from '@/lib/features/operands/inputs';
import { change, read } from '@/server/session/operation';
import { draftView, operandsView } from './apis';
import { buildCreate, buildDelete, buildEdit } from './changes';
import { formView } from './form';
import { operandObjectView, treeView } from './owned';

export default [
  read({
    name: 'operands',
    about: "An operator's APIs and their resources",
    input: operandScope,
    run: operandsView,
  }),
  read({
    name: 'operands/draft',
    about: 'An example to start a new resource from',
    input: apiName,
    run: draftView,
  }),
  read({
    name: 'operands/form',
    about: 'The form for a kind of resource',
    input: formName,
    run: formView,
  }),
  read({
    name: 'operands/object',
    about: 'A resource, or an object that it owns',
    input: operandObjectName,
    run: operandObjectView,
  }),
  read({
    name: 'operands/tree',
    about: 'The objects that a resource owns',
    input: instanceName,
    run: treeView,
  }),
  change({
    name: 'changes/create-operand',
    about: 'Creates a resource',
    input: apiName.extend({ yaml: z.string() }),
    run: buildCreate,
  }),
  change({
    name: 'changes/edit-operand',
    about: 'Edits a resource',
    input: instanceName.extend({ shown: z.string(), yaml: z.string() }),
    run: buildEdit,
  }),
  change({
    name: 'changes/delete-operand',
    about: 'Deletes a resource, or an object that it owns',
    input: operandObjectName,
    run: buildDelete,
  }),
];
