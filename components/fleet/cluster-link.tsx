'use client';

import type { ComponentProps, ReactNode } from 'react';
import { PAGE_BASE_PATH } from '@/components/data/base-path';
import { inCluster } from './use-fleet';

/** A full load, so that no dialog or running upgrade of one cluster lives on in another. */
export function ClusterLink(props: ComponentProps<'a'> & { context: string; href: string }): ReactNode {
  const { context, href, className = 'link', ...rest } = props;
  return <a href={PAGE_BASE_PATH + inCluster(href, context)} className={className} {...rest} />;
}
