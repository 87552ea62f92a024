const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
async function activate() {
  const settings = vscode.workspace.getConfiguration("docsbuild");
  const server = { command: settings.get("path", "docsbuild"), args: ["lsp"] };
  client = new LanguageClient("docsbuild", "docsbuild", server, {
    documentSelector: [{ scheme: "file", pattern: "**/{*.md,*.rst,_toc.yml,_toc.yml.in,docsbuild.toml}" }],
    initializationOptions: { doxygen: settings.get("doxygen", false) },
  });
  await client.start();
}

/** @returns {Promise<void>} */
async function deactivate() {
  await client?.stop();
}

module.exports = { activate, deactivate };
