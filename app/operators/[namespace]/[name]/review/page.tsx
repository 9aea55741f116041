export { ReviewTab as default } from '@/components/operators/review-tab';
