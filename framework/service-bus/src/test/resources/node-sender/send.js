// Sends what producers written for Node usually send. The connection string is the only argument.
const { ServiceBusClient } = require("@azure/service-bus");

async function main() {
  const client = new ServiceBusClient(process.argv[2], { retryOptions: { maxRetries: 0 } });

  const greetings = client.createSender("greetings");
  for (let i = 0; i < 10; i++) {
    await greetings.sendMessages({
      body: `Hello world ${i}`,
      subject: "greeting",
      applicationProperties: { index: i, source: "node" },
    });
  }

  await client.createSender("orders").sendMessages([
    { body: { id: 1, item: "żółć 😀" }, contentType: "application/json", correlationId: "c1", timeToLive: 3600000 },
    { body: { id: 2, item: "as a value" }, bodyType: "value" },
    { body: Buffer.from('{"id":3,"item":"as bytes"}') },
  ]);

  const odd = client.createSender("odd");
  await odd.sendMessages({ body: null, bodyType: "value" });
  await odd.sendMessages({ body: ["a", 1], bodyType: "sequence" });
  await odd.sendMessages({ body: "text", bodyType: "value" });

  await client.close();
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
