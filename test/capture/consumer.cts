import { instrument } from "toolweight/sdk";

// @ts-expect-error: the address is text
instrument({ connect() {} }, { url: 4747 });
