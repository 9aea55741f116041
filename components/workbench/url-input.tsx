import { useState, type ComponentProps, type ReactNode } from 'react';
import { useUrlParam } from '@/components/data/url-state';
import { Input } from '@/components/ui/form';

/** An input that lives in the URL. The URL follows a moment late, so while it has focus it shows what was typed. */
export function UrlInput({ param, ...rest }: { param: string } & ComponentProps<'input'>): ReactNode {
  const [value = '', setValue] = useUrlParam(param);
  const [typed, setTyped] = useState<string>();
  return (
    <Input
      {...rest}
      className="font-mono [font-variant-ligatures:none] placeholder:font-sans"
      value={typed ?? value}
      onBlur={() => setTyped(undefined)}
      onChange={({ target }) => {
        setTyped(target.value);
        setValue(target.value);
      }}
    />
  );
}
