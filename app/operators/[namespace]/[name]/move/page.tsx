export { MoveTab as default } from '@/components/operators/move-tab';
