import { existsSync, readdirSync } from "node:fs";

const [dataFolder, ...chosen] = process.argv.slice(2);
const checks = readdirSync(new URL(".", import.meta.url))
  .filter((file) => /^[\w-]+\.ts$/.test(file) && file !== "main.ts")
  .map((file) => file.slice(0, -".ts".length));

if (!dataFolder || !existsSync(dataFolder) || chosen.some((name) => !checks.includes(name))) {
  console.error(`Usage: npm run eval -- <data folder> [${checks.join("] [")}]`);
  process.exit(2);
}

for (const name of chosen.length > 0 ? chosen : checks) {
  console.log(`\n# ${name}\n`);
  try {
    const check: { run(dataFolder: string): Promise<void> } = await import(`./${name}.ts`);
    await check.run(dataFolder);
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  }
}
