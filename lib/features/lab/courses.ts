import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { LAB_PREFIX, LESSONS_CATALOG, type Course, type LabOperator } from './course';
import { channels } from './courses/channels';
import { dependencies } from './courses/dependencies';
import { install } from './courses/install';
import { operandsCourse } from './courses/operands';
import { repair } from './courses/repair';
import { uninstall } from './courses/uninstall';
import { upgrade } from './courses/upgrade';
import { extensionsCourse } from './courses/v1';

export const COURSES: Course[] = [
  install,
  operandsCourse,
  upgrade,
  channels,
  dependencies,
  repair,
  uninstall,
  extensionsCourse,
];

/** The others need a graph or a fault that only the sandbox is sure to have. */
export const ON_ANY_CLUSTER = ['install', 'operands', 'upgrade', 'uninstall'] as const;
export type PortableCourse = (typeof ON_ANY_CLUSTER)[number];

/** The operator that the sandbox sets up for a course. */
export function practiceOperator({ id, practice }: Course): LabOperator {
  const name = `${practice}-operator`;
  const isV1 = id === extensionsCourse.id;
  return {
    namespace: LAB_PREFIX + id,
    name: isV1 ? practice : name,
    generation: isV1 ? 'v1' : 'v0',
    title: practice[0]!.toUpperCase() + practice.slice(1),
    package: name,
    catalog: isV1 ? clusterCatalogId(LESSONS_CATALOG) : { namespace: 'olm', name: LESSONS_CATALOG },
    channel: 'stable',
    version: '1.0.0',
    csv: `${name}.v1.0.0`,
    crd: `${practice}s.${practice}.example.com`,
  };
}
