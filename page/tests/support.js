// Makes pages with the real program: the one that `CBSOLVE` names, or else the debug build.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { certain } from "../src/game/cells.js";
import { Proof } from "../src/strategy/proof.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
const PROGRAM = process.env.CBSOLVE ?? join(TARGET, "debug", "cbsolve");

const folder = mkdtempSync(join(tmpdir(), "cbsolve-page-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
let files = 0;

/** @param {string} ending */
const freshPath = (ending) => join(folder, `${files++}.${ending}`);

/** @param {string} text */
export function fileWith(text) {
  const path = freshPath("txt");
  writeFileSync(path, text);
  return path;
}

/** @param {string[]} words */
export const cbsolve = (...words) =>
  execFileSync(PROGRAM, words, { cwd: ROOT, encoding: "utf8", stdio: "pipe" });

/** @param {string} certificate */
export function explored(certificate) {
  const path = freshPath("html");
  cbsolve("explore", certificate, "-o", path);
  return path;
}

/** @type {Map<string, string>} */
const pages = new Map();

/** The path of a game's page. @param {string} options @param {string[]} more */
export function pageOf(options, ...more) {
  const words = [...options.split(" "), ...more];
  if (!pages.has(String(words))) {
    const certificate = freshPath("cert");
    cbsolve("solve", ...words, "--threads", "1", "--certificate", certificate);
    pages.set(String(words), explored(certificate));
  }
  return certain(pages.get(String(words)));
}

/** @param {string} page @returns {Proof[]} */
export function proofsIn(page) {
  const data = readFileSync(page, "utf8").match(/type="application\/json">(.*?)<\/script>/s);
  return JSON.parse(certain(data)[1]).map((/** @type {StatedProof} */ stated) => new Proof(stated));
}

/** Whether a result is within what the proof promises this side.
 * @param {Proof} proof @param {Side} side @param {number} result */
export const isKept = ({ about }, side, result) =>
  side === "red" ? result >= about.lower : result <= certain(about.upper);
