import * as z from 'zod';
import type { Command } from '@/server/operations/command';
import { COMMANDS, loadCommand, type CommandName } from '@/server/operations/commands';
import { fieldsOf } from '@/server/operations/fields';
import manifest from '@/package.json';
import { BASE_PATH } from './responses';

export const EXIT_STATUS_HEADER = 'Olmscope-Exit-Status';

/** A command as a route. */
export interface PublicRoute {
  name: CommandName;
  method: 'GET' | 'POST';
  /** Under `/api`. */
  path: string;
  /** The query of a GET, or the body of a POST. Anything else is refused, so that no flag is ever silently dropped. */
  input: z.ZodObject;
  command: Command;
}

export async function publicRoutes(): Promise<PublicRoute[]> {
  const names = Object.keys(COMMANDS) as CommandName[];
  const commands = await Promise.all(names.map(loadCommand));
  return commands.flatMap((command, index) => (command.hasRoute === false ? [] : routeOf(names[index]!, command)));
}

function routeOf(name: CommandName, command: Command): PublicRoute {
  const fields = fieldsOf(command.input).filter(([, , { isLocal }]) => !isLocal);
  const { hasSource = true, namesCatalogs, uncheckedRules, writes } = command;
  const input = z.strictObject({
    ...Object.fromEntries(
      fields.map(([field, schema, { sent, about, aboutSent = about }]) => [
        field,
        (sent ?? schema).describe(aboutSent),
      ]),
    ),
    ...(hasSource && { namespace: z.string().min(1).optional().describe('the namespace to work in') }),
    ...(namesCatalogs && { catalog: z.array(z.string()).optional().describe("the server's catalogs to use") }),
    ...(uncheckedRules && {
      allowUnchecked: z.array(z.enum(uncheckedRules)).optional().describe('go on even if these checks cannot run'),
    }),
  });
  const method = writes || fields.some(([, , { sent }]) => sent) ? 'POST' : 'GET';
  return { name, method, path: `/v1/${name.replace(' ', '/')}`, input, command };
}

const jsonSchemaOf = (schema: z.ZodType): z.core.JSONSchema.JSONSchema => {
  // As input, an object allows more fields, which is what a reply promises too.
  const { $schema, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
};

/** A query is all text, so its switches and lists are told by the schema. A switch with no value is on. */
export function inputInQuery({ input }: PublicRoute, query: URLSearchParams): object {
  const { properties = {} } = jsonSchemaOf(input);
  const valueOf = (name: string): unknown => {
    const { type } = (properties[name] ?? {}) as { type?: string };
    const values = query.getAll(name);
    if (type === 'array' || values.length > 1) return values;
    return type === 'boolean' ? (z.stringbool().safeParse(values[0] || 'true').data ?? values[0]) : values[0];
  };
  const names = [...query.keys()].filter((name) => name !== 'context' && name !== 'scope');
  return Object.fromEntries(names.map((name) => [name, valueOf(name)]));
}

const incomplete = z
  .array(z.string())
  .optional()
  .describe('What could not be looked at. Where it is present, finding nothing is no pass.');

export function openApiDocument(routes: PublicRoute[]): object {
  const asJson = (schema: object): object => ({ 'application/json': { schema } });
  const context = {
    ...{ name: 'context', in: 'query', schema: { type: 'string' } },
    description: "The cluster. A change needs it where the server's kubeconfig has several contexts.",
  };
  const operationOf = ({ name, method, input, command }: PublicRoute): object => {
    const schema = jsonSchemaOf(input);
    const inQuery = Object.entries(method === 'GET' ? (schema.properties ?? {}) : {}).map(([field, property]) => {
      const { description, ...rest } = property as { description?: string };
      return { name: field, in: 'query', description, required: schema.required?.includes(field), schema: rest };
    });
    const status = { description: "The command's exit status.", schema: { type: 'integer', enum: [0, 1, 2] } };
    return {
      operationId: name.replace(/[ -](.)/g, (_, letter: string) => letter.toUpperCase()),
      summary: `olmscope ${name}: ${COMMANDS[name].about}`,
      parameters: [...inQuery, context],
      requestBody: method === 'POST' ? { required: true, content: asJson(schema) } : undefined,
      responses: {
        200: {
          description: `What \`olmscope ${name} --json\` prints. It may gain fields.`,
          headers: { [EXIT_STATUS_HEADER]: status },
          content: asJson(jsonSchemaOf(command.reply!.extend({ incomplete }))),
        },
        default: { description: 'It could not run.', content: asJson({ $ref: '#/components/schemas/Error' }) },
      },
    };
  };
  return {
    openapi: '3.1.0',
    info: { title: 'olmscope', version: manifest.version, description: "The commands' JSON, over HTTP." },
    servers: [{ url: BASE_PATH || '/' }],
    security: [{ token: [] }],
    paths: Object.fromEntries(
      routes.map((route) => [`/api${route.path}`, { [route.method.toLowerCase()]: operationOf(route) }]),
    ),
    components: {
      securitySchemes: {
        token: {
          type: 'http',
          scheme: 'bearer',
          description: 'The launch token or, with --shared, your Kubernetes token.',
        },
      },
      schemas: { Error: jsonSchemaOf(z.object({ error: z.object({ kind: z.string(), message: z.string() }) })) },
    },
  };
}
