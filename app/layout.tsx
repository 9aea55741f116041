import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import './globals.css';
import { cookies } from 'next/headers';
import type { ReactNode } from 'react';
import { DataProviders } from '@/components/data/providers';
import { PAGE_BASE_PATH } from '@/components/data/base-path';
import { Shell } from '@/components/shell/shell';
import { THEME_COOKIE } from '@/components/shell/theme';
import { getRuntime } from '@/server/session/runtime';

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  // Reading the request also makes every page dynamic, which the script nonce needs.
  const theme = (await cookies()).get(THEME_COOKIE)?.value;
  return (
    <html lang="en" data-theme={theme}>
      <head>
        <link rel="icon" href={`${PAGE_BASE_PATH}/icon.svg`} />
      </head>
      <body>
        <DataProviders defaultContext={getRuntime().contexts[0]!}>
          <Shell>{children}</Shell>
        </DataProviders>
      </body>
    </html>
  );
}
