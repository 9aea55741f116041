'use client';

import { createContext, useContext, useState, type ComponentProps, type ReactNode } from 'react';
import type { Changes } from '@/components/data/api';
import { Button } from '@/components/ui/button';
import { ChangeDialog, type ChangeRequest } from './change-dialog';

const OpenChange = createContext<(request: ChangeRequest) => void>(() => undefined);

/** Holds the dialog above the screens: a change often removes the row that offered it, and its report must stay. */
export function ChangeHost({ children }: { children: ReactNode }): ReactNode {
  const [request, setRequest] = useState<ChangeRequest>();
  return (
    <OpenChange value={setRequest}>
      {children}
      {request && <ChangeDialog {...request} onClose={() => setRequest(undefined)} />}
    </OpenChange>
  );
}

export function useOpenChange(): <Name extends keyof Changes>(request: ChangeRequest<Name>) => void {
  return useContext(OpenChange);
}

export function ChangeButton<Name extends keyof Changes>(
  props: ChangeRequest<Name> & Omit<ComponentProps<typeof Button>, 'onClick'>,
): ReactNode {
  const { operation, input, onApplied, ...button } = props;
  const open = useOpenChange();
  return <Button {...button} onClick={() => open({ operation, input, onApplied })} />;
}
