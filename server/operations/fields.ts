import * as z from 'zod';
import { SEVERITIES } from '@/lib/base/check/finding';
import type { InputFile } from '@/server/sources/read-text';

/** How a field of a command's input is typed in a terminal, and sent over HTTP. */
export interface CommandField {
  about: string;
  /** As in the help, such as `<name>`. A switch has none. */
  placeholder?: string;
  isOperand?: boolean;
  short?: string;
  /** The fields that it cannot go with. */
  conflicts?: string[];
  /** It names a file or an address, or shapes text, so no route takes it. */
  isLocal?: boolean;
  /** Its schema over HTTP, in the request's body. */
  sent?: z.ZodType;
  /** What it is over HTTP, where that differs. */
  aboutSent?: string;
}

type Extras = Pick<CommandField, 'short' | 'conflicts' | 'isLocal'>;
type Text = z.ZodOptional<z.ZodString>;

const FIELDS = new WeakMap<z.ZodType, CommandField>();

export function fieldsOf({ shape }: z.ZodObject): [name: string, schema: z.ZodType, field: CommandField][] {
  return Object.entries<z.ZodType>(shape).map(([name, schema]) => [name, schema, FIELDS.get(schema)!]);
}

function declare<Schema extends z.ZodType>(schema: Schema, field: CommandField): Schema {
  const own = schema.describe(field.about);
  FIELDS.set(own, field);
  return own;
}

/** `--field-name VALUE`, which is optional text unless `schema` says otherwise. With an array it may be repeated. */
export function flag<Schema extends z.ZodType = Text>(
  placeholder: string,
  about: string,
  { schema, ...extras }: Extras & { schema?: Schema } = {},
): NoInfer<Schema> {
  return declare(schema ?? z.string().optional(), { placeholder, about, ...extras }) as Schema;
}

export function requiredFlag(placeholder: string, about: string, extras: Extras = {}): z.ZodString {
  return flag(placeholder, about, { schema: z.string(), ...extras });
}

export function toggle(about: string, extras: Extras = {}): z.ZodOptional<z.ZodBoolean> {
  return declare(z.boolean().optional(), { about, ...extras });
}

/** `--format`. A route always answers in JSON. */
export function formatFlag<const Formats extends readonly string[]>(
  formats: Formats,
  about: string,
  extras: Extras = {},
): z.ZodType<Formats[number] | undefined> {
  return flag('<format>', about, { schema: z.enum(formats).optional(), isLocal: true, ...extras });
}

/** `[text...]` may be left out, and `<text...>` may not. */
export function operands(placeholder: string, about: string): z.ZodType<string[], string[] | undefined> {
  const list = z.array(z.string());
  return declare(placeholder.startsWith('[') ? list.default([]) : list.min(1), { placeholder, about, isOperand: true });
}

export function catalogOperand(placeholder = '<catalog>'): z.ZodString {
  const about = 'a file, a folder, - for standard input, docker://IMAGE, grpc://HOST:PORT or cluster:NAMESPACE/NAME';
  return declare(z.string(), {
    aboutSent:
      "a CatalogSource's NAMESPACE/NAME, or the name of a ClusterCatalog or of a catalog that the server was started with",
    placeholder,
    about,
    isOperand: true,
  });
}

const sentFile = z.object({ name: z.string().default('The text'), text: z.string() });

/** A terminal names a file. A program sends its text. */
export function fileOperand(placeholder: string, about: string): z.ZodType<InputFile> {
  return declare(z.string(), { placeholder, about, isOperand: true, sent: sentFile, aboutSent: "a file's text" });
}

export function fileOperands(placeholder: string, about: string): z.ZodType<InputFile[]> {
  return declare(z.array(z.string()), {
    placeholder,
    about,
    isOperand: true,
    sent: z.array(sentFile).min(1),
    aboutSent: "the files' texts",
  });
}

const MS_PER_UNIT = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** The milliseconds of a duration as kubectl writes one, such as `1m30s`. A bare number is seconds. */
export const duration = z
  .string()
  .regex(/^(\d+(\.\d+)?|(\d+(\.\d+)?(ms|s|m|h|d))+)$/, 'Give a duration such as 90s, 10m or 1h30m.')
  .transform((text) =>
    [...text.matchAll(/([\d.]+)(ms|s|m|h|d|$)/g)].reduce(
      (total, [, amount, unit]) => total + Number(amount) * MS_PER_UNIT[(unit || 's') as keyof typeof MS_PER_UNIT],
      0,
    ),
  );

export const port = z
  .string()
  .refine((text) => /^\d+$/.test(text) && Number(text) <= 65535, 'A port is a number from 0 to 65535.')
  .transform(Number);

/** A non-resource URL is a `resource` with a null `group`. */
export const rightReply = z.object({
  scope: z.string(),
  group: z.string().nullable(),
  resource: z.string(),
  verb: z.string(),
});

/** What every finding in a reply has. */
export const findingReply = z.object({
  rule: z.string(),
  severity: z.enum(SEVERITIES),
  summary: z.string(),
  advice: z.string(),
});
