export { answer as GET, answer as POST } from '@/server/http/api';
