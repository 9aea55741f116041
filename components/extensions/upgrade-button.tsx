'use client';

import { useState, type ComponentProps, type ReactNode } from 'react';
import { useOpenChange } from '@/components/changes/change-button';
import { Button } from '@/components/ui/button';
import { needsOverride, type WindowStatus } from '@/lib/state/window';
import { ReasonDialog } from './reason-dialog';

interface UpgradeButtonProps extends ComponentProps<typeof Button> {
  upgrade: { name: string; uid: string; version: string; reason?: string; ticket?: string };
  window: WindowStatus;
  onOpen?: () => void;
}

/** Previews an upgrade. Outside the maintenance window it first asks why. */
export function UpgradeButton({ upgrade, window, onOpen, ...button }: UpgradeButtonProps): ReactNode {
  const [isAsking, setIsAsking] = useState(false);
  const openChange = useOpenChange();
  const open = (windowOverride?: string): void => {
    onOpen?.();
    openChange({
      operation: 'changes/upgrade-extension',
      input: { ...upgrade, windowOverride, at: new Date().toISOString() },
    });
  };
  return (
    <>
      <Button {...button} onClick={() => (needsOverride(window) ? setIsAsking(true) : open())} />
      {isAsking && (
        <ReasonDialog
          title={`Why upgrade ${upgrade.name} now?`}
          hint={`${window.summary} The reason is recorded with your name.`}
          onGiven={open}
          onClose={() => setIsAsking(false)}
        />
      )}
    </>
  );
}
