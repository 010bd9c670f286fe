import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { control, figure, paste, press, query, sample, saved } from "./support/calculator.js";
import { accessibilityViolations, eventually, scratchFolder, useSite } from "./support/index.js";

const site = await useSite();
const ninjaLog = readFileSync(sample("nvidia/build-cmake-ninja.log"), "utf8");
const rows = (page) => () => page.locator(".kernels tbody tr").allInnerTexts();
const choose = (page, files) => page.locator(".drop input[type=file]").setInputFiles(files);

test("paste a log, pick a kernel and reopen its link", async (t) => {
  const page = await site.open(t, "device=rtx-4090&local=256");
  await paste(page, ninjaLog);
  await eventually(async () => (await rows(page)()).length, 6);
  assert.match((await rows(page)())[5], /⚠ 224 bytes/);
  assert.deepEqual(await accessibilityViolations(page), []);

  await page.getByRole("button", { name: /relax<72, 1>/ }).click();
  await eventually(figure(page, "occupancy"), "33.3%");
  const other = await site.open(t, query(page)());
  assert.equal(await control(other, "regs").inputValue(), "96");
  assert.match(await other.innerText(".outputs"), /Assumed.*block size[^]*relax<72, 1>/);

  await control(other, "local").fill("128");
  await eventually(async () => /Assumed.*block size/.test(await other.innerText(".answer")), false);
});

test("the table sorts, filters, exports, and shows what a second log changed", async (t) => {
  const page = await site.open(t, "device=rtx-4090&local=256");
  await paste(page, ninjaLog);
  await press(page, "Occupancy");
  await eventually(async () => (await rows(page)())[0], /relax<72, 1>/);
  await page.getByLabel("Filter kernels").fill("RELAX");
  await eventually(async () => (await rows(page)()).length, 2);
  assert.equal((await saved(page, "Export CSV")).trim().split("\r\n").length, 3);

  await paste(page, ninjaLog.replace("Used 96 registers", "Used 80 registers"));
  await eventually(async () => (await rows(page)())[0], /fell from 96[^]*50%\s+▲ rose from 33.3%/);
});

test("files join up, and a device brings its limits", async (t) => {
  const page = await site.open(t);
  await choose(page, ["json", "cubin"].map((kind) => sample(`h100/triton-matmul_kernel.${kind}`)));
  await eventually(figure(page, "occupancy"), "12.5%");
  await choose(page, sample("h100/clinfo.txt"));
  await eventually(query(page), /device=h100-sxm.*api=opencl3.*regs=208.*max_lds=49152/);
  assert.match(await page.textContent(".problem"), /CL_OUT_OF_RESOURCES/);
});

test("what cannot be read says why, and leaves the form and the text alone", async (t) => {
  const page = await site.open(t, "device=t4&local=64");
  const alert = () => page.textContent(".drop [role=alert]");
  await page.locator("textarea").fill("hello there");
  await eventually(alert, /ptxas[^]*clinfo/);
  assert.equal(await page.locator("textarea").inputValue(), "hello there");
  await choose(page, join(scratchFolder({ "huge.log": "x".repeat(34e6) }), "huge.log"));
  await eventually(alert, /over 32 MB/);
  assert.equal(query(page)(), "device=t4&local=64");
});

test("a rebuild updates the open kernel, and Triton's two files join one after the other", async (t) => {
  const page = await site.open(t, "device=rtx-4090&local=256");
  await paste(page, ninjaLog);
  await page.getByRole("button", { name: /relax<72, 1>/ }).click();
  await paste(page, ninjaLog.replace("Used 96 registers", "Used 80 registers"));
  await eventually(figure(page, "occupancy"), "50%");

  await choose(page, sample("h100/triton-matmul_kernel.cubin"));
  await eventually(query(page), /regs=208.*assumed=dyn_lds/);
  await choose(page, sample("h100/triton-matmul_kernel.json"));
  await eventually(query(page), /local=128&regs=208&dyn_lds=98304/);
  await paste(page, ninjaLog);
  await eventually(async () => (await rows(page)())[0], /256 \(assumed\)/);
});
