# `make run` and `make test` install what is missing first. Without make, see docs/development.md.

RUN_PACKAGES := build-essential pkg-config libwebkit2gtk-4.1-dev librsvg2-dev fonts-noto-cjk fonts-noto-color-emoji
TEST_PACKAGES := webkit2gtk-driver xvfb xdotool procps python3 default-jdk-headless libjsoup-java neovim \
	postgresql mariadb-server-core mariadb-client openssl libssl-dev
BENCH_PACKAGES := libxml2-utils time iproute2 sqlite3
NODE_MODULES := node_modules/.package-lock.json

.PHONY: run test test-rust test-window test-model lint format bindings bench deb run-tools test-tools

run: run-tools $(NODE_MODULES)
	cargo build --release --locked --workspace
	@packaging/run.sh target/release

test: test-rust test-window

test-rust: test-tools
	cargo test --locked --workspace --no-fail-fast

test-window: test-tools $(NODE_MODULES)
	cargo build --locked --workspace
	npm run build
	npm test

# Against a real llama.cpp server.
test-model: run-tools
	cargo build --locked --workspace --bin modectl
	python3 tests/real-model/check.py target/debug/modectl

lint: run-tools $(NODE_MODULES)
	cargo fmt --all --check
	cargo fmt --manifest-path tests/fuzz/Cargo.toml --check
	cargo fmt --manifest-path tests/servers/mock-tds/Cargo.toml --check
	npm run lint
	npm run check
	cargo clippy --locked --workspace --all-targets -- -D warnings

format: $(NODE_MODULES)
	cargo fmt --all
	cargo fmt --manifest-path tests/fuzz/Cargo.toml
	cargo fmt --manifest-path tests/servers/mock-tds/Cargo.toml
	npm run format

# Regenerates ui/src/api from the commands in src-tauri/crates/studio.
bindings:
	cargo build --workspace --bin mode-studio
	target/debug/mode-studio --write-bindings ui/src/api

# Release builds, each beside its peer in the same run. Give PROMPTFOO=path/to/promptfoo to time that peer too.
bench: $(NODE_MODULES)
	@packaging/set-up.sh $(RUN_PACKAGES) $(TEST_PACKAGES) $(BENCH_PACKAGES)
	cargo build --release --locked --workspace --bins --examples
	python3 bench/check/run.py target/release/modectl
	target/release/examples/bench-tags
	python3 bench/data/run.py target/release/modectl
	python3 bench/suite/run.py target/release/modectl $(if $(PROMPTFOO),--promptfoo $(PROMPTFOO))
	npx tsx bench/window/run.ts target/release/mode-studio target/release/examples/bare-window
	npx tsx bench/window/grid.ts target/release/mode-studio
	npx tsx bench/debugger/run.ts target/release/mode-studio

deb: run-tools $(NODE_MODULES)
	npx tsx packaging/bundle.ts deb

run-tools:
	@packaging/set-up.sh $(RUN_PACKAGES)

test-tools:
	@packaging/set-up.sh $(RUN_PACKAGES) $(TEST_PACKAGES)

$(NODE_MODULES): package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
