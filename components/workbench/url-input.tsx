import { useQueryState } from 'nuqs';
import type { ComponentProps, ReactNode } from 'react';
import { Input } from '@/components/ui/form';

/** An input that lives in the URL. */
export function UrlInput({ param, ...rest }: { param: string } & ComponentProps<'input'>): ReactNode {
  const [value, setValue] = useQueryState(param, { defaultValue: '' });
  return (
    <Input
      {...rest}
      className="font-mono [font-variant-ligatures:none] placeholder:font-sans"
      value={value}
      onChange={({ target }) => void setValue(target.value)}
    />
  );
}
