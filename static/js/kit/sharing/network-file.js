// Safetensors files, which travel in requests and replies as base64.

/** The file in a reply. @param {{content: string}} file */
export const networkBlob = ({ content }) =>
  new Blob([Uint8Array.from(atob(content), (character) => character.charCodeAt(0))]);

/** @param {Blob} file */
export const asBase64 = async (file) =>
  btoa(
    Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(
      "",
    ),
  );
