export { InstallPage as default } from '@/components/install/install-page';
