package all

import "featlens/internal/source"

// Dependencies says where the languages' tools put other people's code.
func Dependencies() source.Dependencies {
	return source.Dependencies{
		Folders:   []string{"node_modules", "site-packages"},
		Markers:   []string{"pyvenv.cfg", "conda-meta"},
		Vendored:  []string{"vendor/modules.txt", "*vendor/vendor*.txt", "vendor/composer/installed.json", "*/.bower.json"},
		Manifests: []string{"*.dist-info/RECORD"},
	}
}
