package architecture

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"strings"
)

// productFiles lists the main module's non-test Go files, for every platform and build tag.
func productFiles(repository fs.FS) ([]string, error) {
	var files []string
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && outsideModule(repository, name):
			return fs.SkipDir
		case !entry.IsDir() && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			files = append(files, name)
		}
		return nil
	})
	return files, err
}

func outsideModule(repository fs.FS, folder string) bool {
	if base := path.Base(folder); base == "node_modules" || base == "testdata" || strings.HasPrefix(base, ".") {
		return true
	}
	_, err := fs.Stat(repository, path.Join(folder, "go.mod"))
	return err == nil
}

func parseSource(name string, code []byte) (source, error) {
	syntax, err := parser.ParseFile(token.NewFileSet(), name, code, parser.SkipObjectResolution)
	if err != nil {
		return source{}, err
	}
	file := source{pkg: path.Dir(name)}
	for _, spec := range syntax.Imports {
		imported := strings.Trim(spec.Path.Value, "\"`")
		file.imports = append(file.imports, imported)
		localName := path.Base(imported)
		if spec.Name != nil {
			localName = spec.Name.Name
		}
		for _, used := range namesUsed(syntax, localName) {
			file.uses = append(file.uses, imported+"."+used)
		}
	}
	return file, nil
}

// namesUsed lists what the file takes from the package that it calls localName.
// After a dot import, that may be any bare name.
func namesUsed(syntax *ast.File, localName string) []string {
	var names []string
	for node := range ast.Preorder(syntax) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if qualifier, ok := node.X.(*ast.Ident); ok && qualifier.Name == localName {
				names = append(names, node.Sel.Name)
			}
		case *ast.Ident:
			if localName == "." {
				names = append(names, node.Name)
			}
		}
	}
	return names
}
