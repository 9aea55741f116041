import type { IncomingMessage } from 'node:http';
import { jsonItemsIn } from '@/lib/base/documents/document';
import { valueAt } from '@/lib/base/documents/paths';
import { Failure, isFailure, type FailureKind } from '@/lib/base/errors';
import { registryOf, type ImageReference } from '@/lib/catalog/image-reference';
import { findCredentials, type RegistryLogin } from './credentials';
import {
  isLoopback,
  NotTlsFailure,
  readBody,
  requireSecure,
  send,
  type HttpReply,
  type HttpRequest,
} from './transport';

const MAX_REPLY_BYTES = 2 ** 20;
const KINDS: Record<number, FailureKind> = { 404: 'not-found', 429: 'rate-limited' };

type Wanted = Pick<HttpRequest, 'accept' | 'from'>;

/** One repository of a registry that follows the OCI distribution spec. It signs in when it is asked to. */
export class ImageRepository {
  private readonly path: string;
  private readonly base: URL;
  private authorization?: string;
  private credentials?: RegistryLogin;
  /** A public image must still be readable where a credential helper is broken. */
  private credentialFault?: Failure;

  constructor(
    private readonly image: ImageReference,
    private readonly isInsecure: boolean,
  ) {
    const registry = registryOf(image);
    const origin = `https://${registry === 'docker.io' ? 'registry-1.docker.io' : registry}`;
    if (!URL.canParse(origin)) throw new Failure('invalid', `${registry} is not a host and a port.`);
    this.path = image.name.slice(registry.length + 1);
    this.base = new URL(`/v2/${this.path}/`, origin);
  }

  /** `resource` is `manifests/REFERENCE` or `blobs/DIGEST`. */
  async get(resource: string, wanted: Wanted = {}): Promise<IncomingMessage> {
    let reply = await this.send(resource, wanted);
    // A token may run out between two layers, so any request may be challenged. Only the registry itself may do so.
    if (reply.response.statusCode === 401 && reply.url.origin === this.base.origin) {
      reply.response.destroy();
      this.authorization = await this.answer(reply.response.headers['www-authenticate'] ?? '');
      reply = await this.send(resource, wanted);
    }
    return this.accepted(reply);
  }

  private async send(resource: string, wanted: Wanted): Promise<HttpReply> {
    const { authorization, isInsecure } = this;
    try {
      return await send(new URL(`./${resource}`, this.base), { ...wanted, authorization, isInsecure });
    } catch (error) {
      const mayBePlain = isInsecure || isLoopback(this.base);
      if (!(error instanceof NotTlsFailure && mayBePlain && this.base.protocol === 'https:')) throw error;
      this.base.protocol = 'http:';
      return this.send(resource, wanted);
    }
  }

  private async answer(challenge: string): Promise<string | undefined> {
    this.credentials ??= await findCredentials(this.image).catch((error) => {
      if (!isFailure(error)) throw error;
      this.credentialFault = error;
      return undefined;
    });
    const { username, password, identityToken } = this.credentials ?? {};
    const basic = this.credentials && `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
    const bearer = /\bBearer\s+(.*)/i.exec(challenge)?.[1];
    if (bearer === undefined) return basic;

    const parameter = (name: string): string | undefined =>
      new RegExp(`\\b${name}=(?:"([^"]*)"|([^,\\s]*))`, 'i').exec(bearer)?.slice(1).join('');
    const [realm = '', service] = [parameter('realm'), parameter('service')];
    if (!URL.canParse(realm))
      throw new Failure('invalid', `${this.base.host} asks for a token, and names no server for it.`);
    const url = new URL(realm);
    requireSecure(url, this.base, this.isInsecure);
    const query = { ...(service && { service }), scope: `repository:${this.path}:pull` };
    const form = identityToken
      ? new URLSearchParams({
          ...query,
          grant_type: 'refresh_token',
          refresh_token: identityToken,
          client_id: 'olmscope',
        })
      : undefined;
    if (!form) for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
    const reply = await send(url, { form, authorization: form ? undefined : basic, isInsecure: this.isInsecure });
    const body = await jsonOf(await this.accepted(reply));
    const token = valueAt(body, ['token']) || valueAt(body, ['access_token']);
    if (typeof token === 'string' && /^[\x21-\x7e]+$/.test(token)) return `Bearer ${token}`;
    throw new Failure('unavailable', `${url.host} answered the request for a token with none.`);
  }

  private async accepted({ response, url }: HttpReply): Promise<IncomingMessage> {
    const status = response.statusCode!;
    if (status === 200 || status === 206) return response;
    const detail = valueAt(await jsonOf(response).catch(() => undefined), ['errors', '0', 'message']);
    const said = `${url.host} answered ${status} (${String(detail ?? response.statusMessage).slice(0, 200)}).`;
    if (status !== 401 && status !== 403) throw new Failure(KINDS[status] ?? 'unavailable', said);
    const advice = this.credentials
      ? `The credentials from ${this.credentials.origin} do not allow this, or the repository does not exist.`
      : (this.credentialFault?.message ?? `Sign in with podman login or docker login ${registryOf(this.image)}.`);
    // Never `unauthorized`, which means that the person's token for the cluster was refused.
    throw new Failure('forbidden', `${said} ${advice}`);
  }
}

async function jsonOf(response: IncomingMessage): Promise<unknown> {
  return jsonItemsIn((await readBody(response, "The registry's reply", MAX_REPLY_BYTES)).toString())[0];
}
