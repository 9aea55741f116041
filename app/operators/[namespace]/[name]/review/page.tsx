export { ReviewTab as default } from '@/components/approvals/review/review-page';
