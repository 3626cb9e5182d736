// A Stryker reporter that writes when each verdict came, in seconds since Stryker started.

import { writeFileSync } from "node:fs";
import process from "node:process";

import { PluginKind, declareValuePlugin } from "@stryker-mutator/api/plugin";

/** @type {number[]} */
const times = [];

/** @type {import("@stryker-mutator/api/report").Reporter} */
const reporter = {
  onMutantTested({ status }) {
    if (status !== "Ignored" && status !== "NoCoverage") times.push(process.uptime());
  },
  onMutationTestReportReady() {
    writeFileSync("pace.json", JSON.stringify(times));
  },
};

export const strykerPlugins = [declareValuePlugin(PluginKind.Reporter, "pace", reporter)];
