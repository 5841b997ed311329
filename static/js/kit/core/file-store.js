// Files that outlast a reload, by id. They are in IndexedDB, which all tabs share.

/** @type {Promise<IDBDatabase> | undefined} */
let database;

/** @type {(request: IDBRequest) => Promise<any>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function openDatabase() {
  const request = indexedDB.open("mlp-lab");
  request.onupgradeneeded = () => request.result.createObjectStore("files");
  return resultOf(request);
}

/** @type {(mode: IDBTransactionMode, ask: (files: IDBObjectStore) => IDBRequest) => Promise<any>} */
async function transact(mode, ask) {
  database ??= openDatabase();
  const transaction = (await database).transaction("files", mode);
  const request = ask(transaction.objectStore("files"));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/**
 * The bytes are copied, since the file on disk may change or move.
 * @type {(id: string, file: Blob & Partial<File>) => Promise<void>}
 */
export async function storeFile(id, file) {
  const { name = "", type, lastModified } = file;
  const bytes = await file.arrayBuffer();
  await transact("readwrite", (files) => files.put({ bytes, name, type, lastModified }, id));
}

/** Rejects if there is no such file. @param {string} id */
export async function loadFile(id) {
  const { bytes, name, ...options } = await transact("readonly", (files) => files.get(id));
  return new File([bytes], name, options);
}

/** @param {string} id */
export const deleteFile = (id) => transact("readwrite", (files) => files.delete(id));
