"""A stand-in OpenID Connect provider on loopback, whose answers a test may spoil."""

import json
import secrets
import time
from base64 import b64encode, urlsafe_b64encode
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

CLIENT, SECRET = "termbank", "secret"


class Provider(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key, self.codes = RSAKey.generate_key(2048, {"kid": "1"}), {}

    def sign_in(self, address, key=None, **claims):
        """What its page at `address` would do. Gives the address that it sends the browser back to."""
        asked, code, now = dict(parse_qsl(urlsplit(address).query)), secrets.token_hex(), int(time.time())
        usual = {"iss": self.url, "aud": asked["client_id"], "nonce": asked["nonce"], "iat": now, "exp": now + 60}
        self.codes[code] = asked, jwt.encode({"alg": "RS256", "kid": "1"}, usual | claims, key or self.key)
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = self.server.url
        if self.path == "/keys":
            return self.answer(200, KeySet([self.server.key]).as_dict(private=False))
        endpoints = {f"{name}_endpoint": f"{url}/{name}" for name in ("authorization", "token")}
        return self.answer(200, {"issuer": url, "jwks_uri": f"{url}/keys", **endpoints})

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked, token = self.server.codes.pop(sent["code"], ({}, ""))
        challenge = urlsafe_b64encode(sha256(sent["code_verifier"].encode()).digest()).decode().rstrip("=")
        basic = f"Basic {b64encode(f'{CLIENT}:{SECRET}'.encode()).decode()}"
        if (self.headers["Authorization"], asked.get("code_challenge")) != (basic, challenge):
            return self.answer(400, {"error": "invalid_grant"})
        return self.answer(200, {"access_token": "a", "token_type": "Bearer", "id_token": token})

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())
