// A loopback stand-in for a CAPTCHA provider's verification.
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

export const captchaSecret = "s3cret+/&=";

/**
 * Accepts each response that starts with "good", once. Resolves with the server's `env`, and the `forms` received.
 * A response of "garbled" gets a reply that is not JSON, and one of "good, busy" hCaptcha's stand-in for a hostname.
 */
export async function captchaStandIn(t) {
  const forms = [];
  const verifier = createServer(async (request, reply) => {
    const isForm = request.method === "POST" && request.headers["content-type"] === "application/x-www-form-urlencoded";
    const form = Object.fromEntries(new URLSearchParams(isForm ? await text(request) : ""));
    const fault =
      (form.secret !== captchaSecret && "invalid-input-secret") ||
      (!form.response.startsWith("good") && "invalid-input-response") ||
      (forms.some(({ response }) => response === form.response) && "timeout-or-duplicate");
    forms.push(form);
    const hostname = form.response === "good, busy" ? "not-provided" : "lab.example";
    const verdict = fault ? { success: false, "error-codes": [fault] } : { success: true, hostname };
    reply.end(form.response === "garbled" ? "<html>Bad gateway" : JSON.stringify(verdict));
  }).listen(0, "127.0.0.1");
  await once(verifier, "listening");
  t.after(() => verifier.close());
  const env = {
    TERCET_CAPTCHA_VERIFY_URL: `http://127.0.0.1:${verifier.address().port}/siteverify`,
    TERCET_RECAPTCHA_SECRET: captchaSecret,
    TERCET_HCAPTCHA_SECRET: captchaSecret,
    TERCET_TURNSTILE_SECRET: `${captchaSecret}\n`,
    no_proxy: "*",
  };
  return { env, forms };
}
