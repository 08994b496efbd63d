// usage: node validate.mjs FILE...
// Holds each .json against the report's schema, and each .glb against Khronos's validator. Prints what is wrong.
import fs from 'node:fs';

import Ajv from 'ajv/dist/2020.js';
import gltf from 'gltf-validator';

const SCHEMA = new URL('../../../reports/report.schema.json', import.meta.url);
const GLTF_WARNING = 1;

// Users' copies must let later members through. Here, one that the schema does not describe is a fault.
function closed(key, value) {
  return value?.properties ? { ...value, additionalProperties: false } : value;
}

const ajv = new Ajv({ strict: true, strictTuples: false, allowUnionTypes: true });
const isReport = ajv.compile(JSON.parse(fs.readFileSync(SCHEMA, 'utf8'), closed));

function faultsOfReport(bytes) {
  if (isReport(JSON.parse(bytes))) return [];
  return isReport.errors.map((error) => `${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`);
}

async function faultsOfGlb(bytes) {
  const { issues } = await gltf.validateBytes(new Uint8Array(bytes), { maxIssues: 0 });
  return issues.messages.filter((issue) => issue.severity <= GLTF_WARNING).map((issue) => `${issue.pointer} ${issue.message}`);
}

for (const file of process.argv.slice(2)) {
  const bytes = fs.readFileSync(file);
  for (const fault of file.endsWith('.glb') ? await faultsOfGlb(bytes) : faultsOfReport(bytes)) {
    console.log(`${file}: ${fault}`);
    process.exitCode = 1;
  }
}
