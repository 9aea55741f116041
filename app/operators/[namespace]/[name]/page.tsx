export { OperatorSummary as default } from '@/components/operators/operator-summary';
