export { OperatorFrame as default } from '@/components/operators/operator-frame';
