export { OperatorYaml as default } from '@/components/operators/operator-yaml';
