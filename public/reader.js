// Reads dropped files off the page's thread. The readers download when the first file arrives.

/** Checked here too, so that a huge file is refused before it is read into memory. */
const MOST_BYTES = 32 * 1024 * 1024;

const readers = import(new URL("api/wavefit.js", location.href).href).then(async (api) => {
  await api.default();
  return api;
});

/** @param {Blob[]} blobs files, or one blob of pasted text */
async function read(blobs) {
  if (blobs.reduce((bytes, blob) => bytes + blob.size, 0) > MOST_BYTES) {
    throw new Error("That is over 32 MB. Cut it down to the lines about your kernels.");
  }
  const api = await readers.catch(() => {
    throw new Error("The readers could not be downloaded. Check your connection and reload.");
  });
  const files = await Promise.all(
    blobs.map(async (blob) => ({
      name: blob instanceof File ? blob.name : null,
      bytes: new Uint8Array(await blob.arrayBuffer()),
    })),
  );
  return files[0]?.name === null ? api.read(files[0].bytes) : api.readAll(files);
}

// One at a time, so that answers come back in the order of their questions.
let queue = Promise.resolve();
onmessage = ({ data }) => {
  queue = queue.then(() => read(data)).then(postMessage, (error) => postMessage(error.message));
};
