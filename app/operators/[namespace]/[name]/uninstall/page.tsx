export { UninstallTab as default } from '@/components/uninstall/uninstall-tab';
