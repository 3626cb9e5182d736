// Connects the service to specmut: one JSON request a line on stdin, one answer a line on stdout.
// It translates names and shapes and decides nothing. Anything else printed must go to stderr.

import { fstatSync } from "node:fs";
import { createInterface } from "node:readline";

import { readJson, writeJson } from "../src/json.js";
import { Forbidden, execute, query } from "../src/service.js";
import { Store } from "../src/store.js";

/** @import { Fields } from "../src/types.js" */

/**
 * The members of the requests that this adapter answers; each operation has some of them.
 * @typedef {object} Request
 * @property {string} command
 * @property {string | null} actor
 * @property {Fields} input
 * @property {string} view
 * @property {string} event
 * @property {string[]} [extensions]
 * @property {bigint} [stdin_inode]
 */

/**
 * @typedef {object} Envelope
 * @property {bigint} id
 * @property {string} op
 * @property {Request} request
 * @property {string} [begins] the scenario that starts with this request
 * @property {boolean} [watch] whether to list the events that it publishes
 * @property {boolean} [more] whether another request follows at once
 */

const DOMAIN = "billing.invoice.";
// Each is optional, and saves requests. `settled` promises that nothing happens after an answer,
// so a service with queues or lagging views must leave it out.
const EXTENSIONS = ["begins", "watch", "more", "settled"];

let store = new Store(":memory:");

/**
 * @param {string} name as the specification spells it
 * @returns {string} as the service does
 */
function local(name) {
  return name.startsWith(DOMAIN) ? name.slice(DOMAIN.length) : name;
}

/**
 * @param {Request} request
 * @returns {object}
 */
function handshake({ extensions, stdin_inode }) {
  const greeting = {
    speaks: "ess-conformance-target/1",
    implementation: { name: "invoice-service", version: "1.0.0" },
  };
  // Only specmut offers them, and a relay between it and us may not know them.
  if (!extensions || stdin_inode !== fstatSync(0, { bigint: true }).ino) return greeting;
  return { ...greeting, extensions: EXTENSIONS.filter((name) => extensions.includes(name)) };
}

/** @returns {null} */
function beginScenario() {
  store.close();
  store = new Store(":memory:");
  return null;
}

/**
 * @param {Request} request
 * @returns {object}
 */
function executeCommand({ command, actor, input }) {
  const decision = execute(store, actor && local(actor), local(command), input);
  // Every read sees every earlier write, so any token will do.
  const result = { outcome: { command, outcome: decision.outcome }, consistency: "committed" };
  if ("error" in decision) {
    return { ...result, error: { error: DOMAIN + decision.error, fields: decision.fields ?? {} } };
  }
  const events = decision.events.map(({ name, payload }) => ({ event: DOMAIN + name, payload }));
  return { ...result, direct_events: events };
}

/**
 * @param {string} op
 * @param {Request} request
 * @returns {object | null | undefined} undefined for an operation that this service has no use for
 */
function perform(op, request) {
  switch (op) {
    case "handshake":
      return handshake(request);
    case "begin_scenario":
      return beginScenario();
    case "end_scenario":
      return null;
    case "execute_command":
      return executeCommand(request);
    case "query_view":
      return { rows: query(store, local(request.view)) };
    case "observe_events":
      return store
        .published(local(request.event))
        .map((payload) => ({ event: request.event, payload }));
    default:
      return undefined;
  }
}

/**
 * @param {string} op
 * @param {Request} request
 * @returns {object}
 */
function answer(op, request) {
  try {
    const ok = perform(op, request);
    if (ok !== undefined) return { ok };
    return { target_error: { kind: "unsupported", observation: op, why: "not implemented" } };
  } catch (error) {
    if (error instanceof Forbidden) {
      return { target_error: { kind: "not_granted", actor: request.actor } };
    }
    return { target_error: { kind: "unavailable", operation: op, detail: String(error) } };
  }
}

/**
 * @param {Envelope} envelope
 * @returns {object}
 */
function reply({ id, op, request, begins, watch }) {
  if (begins) beginScenario();
  if (!watch) return { id, ...answer(op, request) };
  const before = store.eventNames().length;
  const answered = answer(op, request);
  const published = store.eventNames().slice(before);
  return { id, ...answered, published: published.map((name) => DOMAIN + name) };
}

let held = "";
for await (const line of createInterface({ input: process.stdin })) {
  const envelope = /** @type {Envelope} */ (readJson(line));
  held += `${writeJson(reply(envelope))}\n`;
  if (envelope.more) continue;
  process.stdout.write(held);
  held = "";
}
