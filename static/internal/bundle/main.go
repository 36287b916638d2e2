// Command bundle builds the page's assets with esbuild and lists the licences of what went into them.
// Its output depends only on the sources and the lock file.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/evanw/esbuild/pkg/api"
)

func main() {
	source := flag.String("source", "", "folder with package.json, src and node_modules")
	out := flag.String("out", "", "folder for the assets; its contents are replaced")
	notices := flag.String("notices", "", "file for the licence notices")
	flag.Parse()
	if err := run(*source, *out, *notices); err != nil {
		fmt.Fprintln(os.Stderr, "bundle:", err)
		os.Exit(1)
	}
}

func run(source, out, noticesFile string) error {
	if source == "" || out == "" || noticesFile == "" {
		return errors.New("-source, -out and -notices are all needed")
	}
	source, err := filepath.Abs(source)
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(source, "node_modules")); err != nil {
		return fmt.Errorf("run `npm ci` in %s first: %w", source, err)
	}

	result := api.Build(buildOptions(source))
	if len(result.Errors)+len(result.Warnings) > 0 {
		return errors.New("esbuild reported the problems above")
	}
	notices, err := renderNotices(source, result.Metafile)
	if err != nil {
		return err
	}
	files, err := withCompressed(result.OutputFiles)
	if err != nil {
		return err
	}
	if err := replaceFolder(out, files); err != nil {
		return err
	}
	return os.WriteFile(noticesFile, notices, 0o644)
}

func buildOptions(source string) api.BuildOptions {
	return api.BuildOptions{
		// Hashes cover paths relative to this folder, so they are the same in every clone.
		AbsWorkingDir: source,
		EntryPointsAdvanced: []api.EntryPoint{
			{InputPath: "src/main.tsx", OutputPath: "app"},
			{InputPath: "src/styles/index.css", OutputPath: "app"},
			{InputPath: "src/icon.svg", OutputPath: "icon"},
		},
		Outdir:     "assets",
		EntryNames: "[name]-[hash]",
		AssetNames: "[name]-[hash]",
		Loader:     map[string]api.Loader{".woff2": api.LoaderFile, ".svg": api.LoaderCopy},
		Bundle:     true,
		Splitting:  true,
		ChunkNames: "[name]-[hash]",
		Format:     api.FormatESModule,
		Engines: []api.Engine{
			{Name: api.EngineChrome, Version: "123"},
			{Name: api.EngineFirefox, Version: "121"},
			{Name: api.EngineSafari, Version: "17.5"},
		},
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		MinifySyntax:      true,
		LegalComments:     api.LegalCommentsNone, // The notices file has them in full.
		Metafile:          true,
		LogLevel:          api.LogLevelWarning,
	}
}

// replaceFolder leaves only the given files in the folder, since stale fingerprints would be embedded too.
func replaceFolder(folder string, files []api.OutputFile) error {
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for _, file := range files {
		if err := os.WriteFile(filepath.Join(folder, filepath.Base(file.Path)), file.Contents, 0o644); err != nil {
			return err
		}
	}
	return nil
}
