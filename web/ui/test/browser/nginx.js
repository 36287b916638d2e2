import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

function findNginx() {
  // Debian keeps it off a user's PATH.
  const folders = [...process.env.PATH.split(delimiter), "/usr/sbin"];
  const path = folders.map((folder) => join(folder, "nginx")).find(existsSync);
  assert.ok(path, "nginx is not installed: run make test-tools");
  return path;
}

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** What docs/hosting.md asks of a proxy. While the file `closed` exists, the API gives way to a sign-in page. */
const configuration = (folder, port, upstream) => `
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
  access_log off;
  ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path temp;`).join("\n")}
  default_type text/html;
  client_max_body_size 16k;
  proxy_http_version 1.1;
  proxy_set_header Host $http_host;
  proxy_set_header Upgrade $http_upgrade;
  proxy_set_header Connection upgrade;
  server {
    listen 127.0.0.1:${port};
    location / { proxy_pass ${upstream}; }
    location /api/ {
      if (-f "${folder}/closed") { return 200 "<!doctype html><h1>Sign in</h1>"; }
      proxy_pass ${upstream};
    }
  }
}`;

/** Puts a real nginx before a server, on a free loopback port. */
export async function startNginx(serverUrl) {
  const folder = mkdtempSync(join(tmpdir(), "nginx-test-"));
  const port = await freePort();
  writeFileSync(join(folder, "nginx.conf"), configuration(folder, port, new URL(serverUrl).origin));
  const child = spawn(findNginx(), ["-p", folder, "-c", "nginx.conf", "-e", "error.log"], { stdio: "inherit" });
  // It writes this file once it listens.
  while (!existsSync(join(folder, "nginx.pid"))) {
    assert.equal(child.exitCode, null, "nginx did not start");
    await sleep(20);
  }
  return {
    url: `http://127.0.0.1:${port}/`,
    askToSignIn: () => writeFileSync(join(folder, "closed"), ""),
    signIn: () => rmSync(join(folder, "closed")),
    async stop() {
      if (child.kill()) {
        await once(child, "exit");
      }
      rmSync(folder, { recursive: true });
    },
  };
}
