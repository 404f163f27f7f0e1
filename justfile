# List the recipes.
default:
    @{{ quote(just_executable()) }} --list --unsorted

# Build ./llopt, one static binary.
build:
    CGO_ENABLED=0 go build -trimpath ./cmd/llopt

# Run the tests. Those that need LLVM or another program skip without it.
test *flags:
    go test {{ flags }} ./...

# Run go vet and golangci-lint.
lint:
    go vet ./...
    golangci-lint run

# Hunt for miscompiles with generated programs, csmith and llvm-stress.
soak seed="1" programs="20000" csmith="2000":
    go test ./passes -timeout 0 -run Soak -soak.seed {{ seed }} -soak.programs {{ programs }} -soak.kernels {{ programs }} -soak.csmith {{ csmith }} -soak.stress 1000

# Fuzz the index, the reader and the pipeline, each for a time.
fuzz time="7m":
    for target in Index Reader Pipeline; do go test ./passes -run '^$' -fuzz "Fuzz$target" -fuzztime {{ time }} || exit; done

# Measure llopt beside opt. `just bench -h` lists the sections; `just bench -programs diff,xml O2-code` runs a part.
bench *flags:
    go run ./cmd/llopt-bench {{ flags }}

# Build the release archives and their checksums in dist/.
dist:
    #!/usr/bin/env bash
    set -euo pipefail
    version=$(git describe --tags --always --dirty)
    rm -rf dist
    for os in linux darwin windows; do
        for arch in amd64 arm64; do
            name=llopt-$version-$os-$arch
            mkdir -p "dist/$name"
            CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -buildvcs=true -trimpath -ldflags='-s -w' -o "dist/$name/" ./cmd/llopt
            cp -R ./*.md docs "dist/$name/"
            if [[ $os == windows ]]; then
                (cd dist && zip -qr "$name.zip" "$name")
            else
                tar -C dist -czf "dist/$name.tar.gz" "$name"
            fi
            rm -r "dist/$name"
        done
    done
    (cd dist && shasum -a 256 llopt-* | tee SHA256SUMS)
