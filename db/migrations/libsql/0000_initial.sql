CREATE TABLE `blocks` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`kind` text NOT NULL,
	`first_ms` integer NOT NULL,
	`last_ms` integer NOT NULL,
	`calls` integer NOT NULL,
	`tasks` integer NOT NULL,
	`rules` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `blocks_by_time` ON `blocks` (`last_ms`);--> statement-breakpoint
CREATE TABLE `documents` (
	`kind` text NOT NULL,
	`key` text NOT NULL,
	`value` text NOT NULL,
	PRIMARY KEY(`kind`, `key`)
);
--> statement-breakpoint
CREATE TABLE `parts` (
	`block` integer NOT NULL,
	`part` integer NOT NULL,
	`data` blob NOT NULL,
	PRIMARY KEY(`block`, `part`)
);
