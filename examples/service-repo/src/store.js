// Invoices and their outbox of events, in SQLite.

import Database from "better-sqlite3";

import { readJson, writeJson } from "./json.js";

/** @import { DomainEvent, Fields, Invoice } from "./types.js" */

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS invoices (
    invoice_id  TEXT PRIMARY KEY,
    customer    TEXT NOT NULL,
    reference   TEXT NOT NULL,
    description TEXT NOT NULL,
    total_cents INTEGER NOT NULL,
    terms       TEXT NOT NULL,
    state       TEXT NOT NULL
  ) STRICT;
  CREATE TABLE IF NOT EXISTS outbox (
    sequence INTEGER PRIMARY KEY,
    event    TEXT NOT NULL,
    payload  TEXT NOT NULL
  ) STRICT;`;

export class Store {
  #database;

  /** @param {string} file a path, or ":memory:" */
  constructor(file) {
    this.#database = new Database(file).defaultSafeIntegers();
    this.#database.exec(SCHEMA);
  }

  /**
   * Runs `work` in a transaction that holds the write lock, so what it reads stays true.
   * @template T
   * @param {() => T} work
   * @returns {T}
   */
  atomically(work) {
    return this.#database.transaction(work).immediate();
  }

  /**
   * @param {string} id
   * @returns {Invoice | undefined}
   */
  find(id) {
    const row = this.#database.prepare("SELECT * FROM invoices WHERE invoice_id = ?").get(id);
    return /** @type {Invoice | undefined} */ (row);
  }

  /**
   * @param {Invoice} invoice
   * @param {DomainEvent[]} events
   * @returns {void}
   */
  save(invoice, events) {
    this.#database
      .prepare(
        `REPLACE INTO invoices VALUES
           (:invoice_id, :customer, :reference, :description, :total_cents, :terms, :state)`,
      )
      .run(invoice);
    const append = this.#database.prepare("INSERT INTO outbox (event, payload) VALUES (?, ?)");
    for (const { name, payload } of events) append.run(name, writeJson(payload));
  }

  /** @returns {Fields[]} */
  invoices() {
    return this.#rows("SELECT * FROM invoices");
  }

  /** @returns {Fields[]} */
  receivables() {
    return this.#rows(
      `SELECT invoice_id, customer, total_cents FROM invoices
       WHERE state = 'Issued' ORDER BY total_cents DESC`,
    );
  }

  /**
   * @param {string} event
   * @returns {unknown[]} the payloads, oldest first
   */
  published(event) {
    const rows = this.#rows("SELECT payload FROM outbox WHERE event = ? ORDER BY sequence", event);
    return rows.map((row) => readJson(String(row.payload)));
  }

  /** @returns {unknown[]} the name of every event, oldest first */
  eventNames() {
    return this.#database.prepare("SELECT event FROM outbox ORDER BY sequence").pluck().all();
  }

  /** @returns {void} */
  close() {
    this.#database.close();
  }

  /**
   * @param {string} query
   * @param {string[]} parameters
   * @returns {Fields[]}
   */
  #rows(query, ...parameters) {
    return /** @type {Fields[]} */ (this.#database.prepare(query).all(...parameters));
  }
}
