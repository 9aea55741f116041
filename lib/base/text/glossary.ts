interface Term {
  meaning: string;
  /** How it is written in a sentence. By default that is the word or its plural, and a lower-case word may be capitalised. */
  written?: RegExp;
}

/** By topic, in the order in which a newcomer needs them. */
export const GLOSSARY: Record<string, Record<string, Term>> = {
  Operators: {
    OLM: {
      meaning:
        'Operator Lifecycle Manager: the controllers that install and upgrade operators from catalogs. There are two, v0 and v1, and a cluster can run both.',
      written: /OLM(?! v[01])/,
    },
    operator: {
      meaning:
        'A program that runs in the cluster and looks after one kind of application, such as a database. The object of kind Operator is only a list of what belongs to one.',
    },
    CRD: {
      meaning:
        'CustomResourceDefinition: adds a kind of object to the whole cluster. Deleting it deletes every resource of that kind.',
      written: /CRDs?|CustomResourceDefinitions?/,
    },
    operand: {
      meaning: 'A custom resource: an object of a kind that an operator adds. The operator makes what it describes.',
      written: /[Oo]perands?|[Cc]ustom resources?/,
    },
    'stored version': {
      meaning: 'A version of a CRD in which resources have been saved. An upgrade may not drop one.',
    },
    webhook: {
      meaning:
        'A service that is called over HTTP. The API server calls an operator’s to check or convert resources, and olmscope calls yours to send an alert.',
    },
    finalizer: { meaning: 'A mark that keeps a deleted object until its controller has cleaned up after it.' },
  },
  Catalogs: {
    catalog: {
      meaning: 'A list of packages, with their versions and the upgrades between them. It ships as an image.',
    },
    package: { meaning: 'One operator in a catalog: all its bundles and channels.' },
    bundle: { meaning: 'One version of a package: a CSV with its CRDs and other manifests, shipped as an image.' },
    channel: { meaning: 'A named stream of upgrades within a package, such as stable or fast.' },
    head: { meaning: 'The end of a channel: the version that no other replaces or skips. A fresh install gets it.' },
    edge: {
      meaning: 'An upgrade that the catalog allows from one version to another, by replaces, skips or skipRange.',
    },
    replaces: {
      meaning: 'An edge from the one version that this one directly follows.',
      written: /(?<=by |^)replaces(?=$|[,.]| edge| or| and)/,
    },
    skips: {
      meaning:
        'Edges from versions that are best avoided. Whoever runs one can leave it, and nobody is upgraded to it.',
      written: /skips/,
    },
    skipRange: { meaning: 'An edge from every version in a range, so that they jump straight to this one.' },
    hop: { meaning: 'One upgrade along one edge. OLM makes one hop at a time.' },
    route: { meaning: 'The hops that OLM takes from a version to the head.' },
    stranded: {
      meaning: 'At a dead end: no edge leads on to the head, so OLM never upgrades it, and reports no error.',
      written: /[Ss]tranded|[Dd]ead ends?/,
    },
    dependency: {
      meaning: 'A package or an API that a bundle requires. OLM v0 installs it too, and OLM v1 refuses the bundle.',
      written: /[Dd]ependenc(?:y|ies)/,
    },
    digest: {
      meaning: 'The hash that names one exact image. A tag can be moved to other contents, and a digest cannot.',
    },
    mirror: { meaning: 'A copy of catalogs and their images in your own registry, for a cluster with no internet.' },
  },
  'OLM v0': {
    'OLM v0': { meaning: 'The first OLM, also called classic. It works through Subscriptions, InstallPlans and CSVs.' },
    CatalogSource: { meaning: 'Tells OLM where a catalog is. OLM runs its image as a Pod, and reads it from there.' },
    PackageManifest: {
      meaning: 'A read-only view of one package in one catalog: its channels and versions, but not its edges.',
    },
    OperatorGroup: {
      meaning: 'Says which namespaces the operators in its namespace watch. A namespace needs exactly one.',
    },
    'install mode': {
      meaning: 'Which sets of namespaces an operator can watch: its own, one other, several or all.',
    },
    Subscription: { meaning: 'Your request to install a package from a catalog’s channel, and to keep it upgraded.' },
    InstallPlan: {
      meaning:
        'The list of objects that OLM will create for one install or upgrade. With Manual approval it waits for you.',
      written: /InstallPlans?|[Pp]lans?/,
    },
    approval: {
      meaning:
        'Automatic runs plans at once, and Manual waits for a person. One Manual Subscription makes its whole namespace wait.',
    },
    'copied CSV': {
      meaning: 'A read-only copy that OLM puts in each watched namespace, to show that the operator serves it.',
    },
    ClusterServiceVersion: {
      meaning: 'A CSV: one version of an operator, with its Deployments, permissions and APIs.',
      written: /ClusterServiceVersions?|CSVs?/,
    },
    OperatorCondition: { meaning: 'Lets a running operator tell OLM that it must not be upgraded just now.' },
    OLMConfig: { meaning: 'OLM’s cluster-wide settings, such as whether CSVs are copied.' },
  },
  'OLM v1': {
    'OLM v1': {
      meaning:
        'The second OLM. One ClusterExtension stands for an operator. It has no plans, no approval and no dependencies.',
    },
    ClusterCatalog: { meaning: 'Tells OLM v1 where a catalog’s image is. The whole cluster sees it.' },
    ClusterExtension: {
      meaning:
        'An extension: your request to run a package, at one version or within a range. Deleting it deletes its CRDs too.',
      written: /ClusterExtensions?|[Ee]xtensions?/,
    },
    'version range': {
      meaning: 'The versions that an extension may have, such as >=1.2.0 <2.0.0. OLM v1 upgrades within it unasked.',
    },
    'installer account': {
      meaning: 'The ServiceAccount with whose rights OLM v1 writes a bundle. It needs every right that it hands on.',
    },
    catalogd: { meaning: 'The part of OLM v1 that unpacks ClusterCatalogs and serves them.' },
    'operator-controller': { meaning: 'The part of OLM v1 that chooses each extension’s bundle and applies it.' },
  },
  olmscope: {
    review: { meaning: 'What an upgrade would change and whether it would work, worked out before it is approved.' },
    forecast: { meaning: 'What OLM will do next, worked out by OLM’s own rules from the cluster and its catalogs.' },
    pin: {
      meaning:
        'The version that you want an operator at. olmscope approves hops up to it, and none beyond. OLM itself ignores it.',
      written: /[Pp]in(?:s|ned)?/,
    },
    hold: {
      meaning:
        'A note that an upgrade must wait, with the reason. olmscope approves nothing that is held. OLM ignores it.',
      written: /(?<=[Aa] |[Tt]he |[Ii]ts |on )hold|Hold|[Hh]eld(?! back)/,
    },
    'maintenance window': {
      meaning: 'The hours in which an operator may be upgraded or restarted. Outside them, olmscope asks for a reason.',
    },
    'dry run': { meaning: 'Asks the API server whether it would accept a write, and changes nothing.' },
    snapshot: { meaning: 'A recording of a cluster’s OLM objects, which olmscope opens read-only.' },
    sandbox: { meaning: 'A simulated cluster with invented operators, inside olmscope. Nothing in it is real.' },
  },
};

const TERMS = new Map(Object.values(GLOSSARY).flatMap((terms) => Object.entries(terms)));
const WORDS = [...TERMS.keys()];

/** A kind's name finds its term whatever the capitals: Operator is found under operator. */
export function meaningOf(word: string): string | undefined {
  return (TERMS.get(word) ?? TERMS.get(word.toLowerCase()))?.meaning;
}

export function anchorOf(word: string): string {
  return word.toLowerCase().replaceAll(' ', '-');
}

function patternOf([word, { written }]: [string, Term]): string {
  return written?.source ?? `[${word[0]!.toUpperCase()}${word[0]}]${word.slice(1)}s?`;
}

/** A name is no term, as in "namespace edge", and nor is a part of one, as in etcd-operator. */
const ANY_TERM = new RegExp(
  `(?<![\\w./-]|\\b(?:namespace|in) (?=[a-z]))(?:${[...TERMS].map((term) => `(${patternOf(term)})`).join('|')})(?![\\w/-]|\\.\\w)`,
  'g',
);

export function termsIn(text: string): { word: string; start: number; end: number }[] {
  return [...text.matchAll(ANY_TERM)].map((match) => ({
    word: WORDS[match.slice(1).findIndex(Boolean)]!,
    start: match.index,
    end: match.index + match[0].length,
  }));
}
