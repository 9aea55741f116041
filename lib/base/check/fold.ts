import { bySeverity, findingId, type Finding } from './finding';

type Linked = Pick<Finding, 'rule' | 'severity' | 'subject' | 'causedBy'>;

/** A finding that no other explains, with all that follow from it. */
export type Folded<F> = F & { symptoms: F[] };

/**
 * Puts each finding under the one at the end of its `causedBy` links, and keeps their order. A link to a milder finding
 * is not followed, so no error is ever hidden by anything but an error. Of findings that explain each other, the first stays.
 */
export function fold<F extends Linked>(findings: readonly F[]): Folded<F>[] {
  const ids = findings.map(findingId);
  const places = new Map<string | undefined, number>();
  ids.forEach((id, place) => places.has(id) || places.set(id, place));
  const causes = findings.map((finding, place) => {
    const cause = places.get(finding.causedBy);
    return cause !== undefined && bySeverity(findings[cause]!, finding) <= 0 ? cause : place;
  });

  const roots = new Map<number, number>();
  for (const start of findings.keys()) {
    const path = new Set<number>();
    let end = start;
    for (; !roots.has(end) && !path.has(end); end = causes[end]!) path.add(end);
    const walked = [...path];
    const root = roots.get(end) ?? walked.slice(walked.indexOf(end)).reduce((a, b) => Math.min(a, b));
    for (const place of walked) roots.set(place, root);
  }

  const folded = new Map<number, Folded<F>>();
  for (const [place, finding] of findings.entries()) {
    if (roots.get(place) !== place) continue;
    const { causedBy, ...root } = finding;
    folded.set(place, { ...root, symptoms: [] as F[] } as Folded<F>);
  }
  for (const [place, finding] of findings.entries()) {
    if (!folded.has(place)) folded.get(roots.get(place)!)!.symptoms.push(finding);
  }
  return [...folded.values()];
}
