import type { Rule } from '@/lib/base/check/check';
import { bySeverity } from '@/lib/base/check/finding';
import { groupBy } from '@/lib/base/group-by';
import { compareText } from '@/lib/base/text/words';
import { checks as catalogFileChecks } from '@/lib/catalog/files/checks';
import { checks as changeChecks } from '@/lib/changes/checks';
import { CAUSES } from '@/lib/features/doctor/diagnose-namespace';
import { checks as installChecks } from '@/lib/features/install/checks';
import { CATALOG_CHECKS } from '@/lib/features/lint/lint';
import { MANIFEST_CHECKS } from '@/lib/features/lint/manifests/lint-manifests';
import { checks as mirrorChecks } from '@/lib/features/mirror/checks';
import { checks as moveChecks } from '@/lib/features/move/checks';
import { notInstalled } from '@/lib/features/move/checks/not-installed';
import { checks as pinChecks } from '@/lib/features/pins/checks';
import { checks as readinessChecks } from '@/lib/features/readiness/checks';
import { checks as upgradeChecks } from '@/lib/preflight/checks';

/** The checks that judge one kind of facts, and the commands that report them. */
export interface Family {
  /** Its heading in docs/rules.md. */
  title: string;
  commands: string[];
  checks: readonly Rule[];
}

export const FAMILIES: Family[] = [
  {
    title: 'Upgrades',
    commands: ['plans', 'review', 'extensions', 'approve', 'upgrade', 'pins approve', 'pins check'],
    checks: upgradeChecks,
  },
  {
    title: 'Changes',
    commands: ['hold', 'release', 'repair', 'go-back', 'migrate apply', 'install', 'uninstall'],
    checks: changeChecks,
  },
  { title: 'Problems', commands: ['doctor', 'watch'], checks: CAUSES },
  { title: 'Installs under OLM v0', commands: ['install'], checks: installChecks },
  { title: 'Moves to OLM v1', commands: ['migrate check', 'migrate apply'], checks: [notInstalled, ...moveChecks] },
  { title: 'Before a cluster upgrade', commands: ['readiness'], checks: readinessChecks },
  { title: 'Pins', commands: ['pins check'], checks: pinChecks },
  { title: "A catalog's files", commands: ['lint'], checks: catalogFileChecks },
  { title: "A catalog's packages", commands: ['lint', 'mirror check'], checks: CATALOG_CHECKS },
  { title: "A catalog's manifests", commands: ['lint'], checks: MANIFEST_CHECKS },
  { title: 'Mirrors', commands: ['mirror check'], checks: mirrorChecks },
];

export interface ListedRule extends Omit<Rule, 'about'> {
  commands: string[];
}

/** A fault has one name, whether it is predicted or has happened, so a rule can be in several families. */
export function listRules(): { rules: ListedRule[] } {
  const all = FAMILIES.flatMap(({ checks, commands }) => checks.map((check) => ({ ...check, commands })));
  const rules = [...groupBy(all, ({ rule }) => rule).values()].map((same) => {
    const { rule, title, severity, advice } = same.toSorted(bySeverity)[0]!;
    return { rule, title, severity, advice, commands: [...new Set(same.flatMap(({ commands }) => commands))] };
  });
  return { rules: rules.sort((a, b) => compareText(a.rule, b.rule)) };
}
