import * as z from 'zod';
import { apiName, formName, instanceName, operandObjectName, operandScope } from '@/lib/features/operands/inputs';
import type { DraftView, FormView, OperandObjectView, OperandsView, TreeView } from '@/lib/features/operands/views';
import { change, read } from './endpoint';

export const getOperands = read<OperandsView>()('operands', "An operator's APIs and their resources", operandScope);

export const getOperandDraft = read<DraftView>()('operands/draft', 'An example to start a new resource from', apiName);

export const getOperandForm = read<FormView>()('operands/form', 'The form for a kind of resource', formName);

export const getOperandObject = read<OperandObjectView>()(
  'operands/object',
  'A resource, or an object that it owns',
  operandObjectName,
);

export const getOperandTree = read<TreeView>()('operands/tree', 'The objects that a resource owns', instanceName);

export const createOperand = change('create-operand', 'Creates a resource', apiName.extend({ yaml: z.string() }));

export const editOperand = change(
  'edit-operand',
  'Edits a resource',
  instanceName.extend({ shown: z.string(), yaml: z.string() }),
);

export const deleteOperand = change(
  'delete-operand',
  'Deletes a resource, or an object that it owns',
  operandObjectName,
);
