package source

import (
	"io/fs"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// lstat also returns the time of the file's last change, which os.Lstat leaves out. It is zero on a file system that has none.
func lstat(path string) (_ fs.FileInfo, changed int64, _ error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, 0, err
	}
	// Asking only for attributes is in no other program's way, and starts no virus scan.
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, shareAll, nil, windows.OPEN_EXISTING,
		windows.FILE_FLAG_BACKUP_SEMANTICS|windows.FILE_FLAG_OPEN_REPARSE_POINT, 0)
	if err != nil {
		// Go knows more ways, such as for a long path on an older Windows.
		info, err := os.Lstat(path)
		return info, 0, err
	}
	file := os.NewFile(uintptr(handle), path)
	defer func() { _ = file.Close() }()
	var basic struct {
		_                                   [0]int64 // Windows wants it aligned.
		created, accessed, written, changed windows.Filetime
		_                                   uint64
	}
	err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	if err == nil && basic.changed != (windows.Filetime{}) {
		changed = basic.changed.Nanoseconds()
	}
	info, err := file.Stat()
	return info, changed, err
}
