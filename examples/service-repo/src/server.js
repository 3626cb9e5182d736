// `POST /<Command>` and `GET /<View>`. It listens on loopback only, because it trusts a gateway in
// front of it to authenticate the caller and to name the role in `X-Actor`.

import { createServer } from "node:http";
import { text } from "node:stream/consumers";

import { readJson, writeJson } from "./json.js";
import { BadRequest, Forbidden, execute, query } from "./service.js";
import { Store } from "./store.js";

/** @import { IncomingMessage } from "node:http" */
/** @import { AddressInfo } from "node:net" */
/** @import { Fields } from "./types.js" */

const store = new Store(process.env.DATABASE ?? "invoices.sqlite");

/**
 * @param {IncomingMessage} request
 * @returns {Promise<[status: number, body: object]>}
 */
async function answer(request) {
  const name = String(request.url).slice(1);
  try {
    if (request.method === "GET") return [200, query(store, name)];
    const input = /** @type {Fields} */ (readJson(await text(request)) ?? {});
    const decision = execute(store, String(request.headers["x-actor"] ?? ""), name, input);
    return ["error" in decision ? 422 : 200, decision];
  } catch (error) {
    if (error instanceof Forbidden) return [403, { error: error.message }];
    if (error instanceof BadRequest || error instanceof SyntaxError) {
      return [400, { error: error.message }];
    }
    console.error(error);
    return [500, { error: "internal error" }];
  }
}

const server = createServer(async (request, response) => {
  const [status, body] = await answer(request);
  response.writeHead(status, { "content-type": "application/json" }).end(writeJson(body));
});

server.listen(Number(process.env.PORT ?? 8080), "127.0.0.1", () => {
  const { address, port } = /** @type {AddressInfo} */ (server.address());
  console.log(`listening on http://${address}:${port}`);
});
