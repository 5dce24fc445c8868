// This fills three gaps of Wine 8, so that it runs a Go program as it is released. Every Go program loads a library of this name as it starts.
#include <windows.h>

#include <ntsecapi.h>
#include <string.h>
#include <winternl.h>

// Go's runtime takes its random numbers from here.
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size) { return RtlGenRandom(data, size); }

// Go deletes a file in a new way, and falls back on the old one if Windows says that it doesn't know the request. Wine says so with another status.
static NTSTATUS NTAPI setInformation(HANDLE file, IO_STATUS_BLOCK *block, void *information, ULONG size, FILE_INFORMATION_CLASS class) {
	const NTSTATUS notImplemented = 0xC0000002, invalidClass = 0xC0000003;
	NTSTATUS status = NtSetInformationFile(file, block, information, size, class);
	return status == notImplemented ? invalidClass : status;
}

// As a process ends, Wine may kill a thread that holds one of Wine's own locks, and then wait for that lock for ever.
// It suspends a thread only outside those locks, and asking for a thread's context waits until it has.
static void WINAPI exitAtOnce(UINT code) {
	NTSTATUS(NTAPI *nextThread)(HANDLE, HANDLE, ACCESS_MASK, ULONG, ULONG, HANDLE *) =
		(void *)GetProcAddress(GetModuleHandleA("ntdll.dll"), "NtGetNextThread");
	for (HANDLE thread = NULL; nextThread(GetCurrentProcess(), thread, THREAD_ALL_ACCESS, 0, 0, &thread) == 0;) {
		if (GetThreadId(thread) != GetCurrentThreadId() && SuspendThread(thread) != (DWORD)-1) {
			GetThreadContext(thread, &(CONTEXT){.ContextFlags = CONTEXT_CONTROL});
		}
	}
	Sleep(5); // A suspended thread still takes the result of a request that it had under way.
	TerminateProcess(GetCurrentProcess(), code);
}

static void *directory(char *module, int number) {
	IMAGE_NT_HEADERS *headers = (void *)(module + ((IMAGE_DOS_HEADER *)module)->e_lfanew);
	return module + headers->OptionalHeader.DataDirectory[number].VirtualAddress;
}

static BOOL overwrite(void *place, const void *value, SIZE_T size) {
	DWORD protection;
	if (!VirtualProtect(place, size, PAGE_READWRITE, &protection)) return FALSE;
	memcpy(place, value, size);
	return VirtualProtect(place, size, protection, &protection);
}

// Go looks the function up later, in ntdll's table of exports. That holds offsets of 32 bits, so this library is linked to lie just above ntdll.
static BOOL replaceSetInformation(void) {
	char *base = (char *)GetModuleHandleA("ntdll.dll");
	IMAGE_EXPORT_DIRECTORY *exports = directory(base, IMAGE_DIRECTORY_ENTRY_EXPORT);
	DWORD *offsets = (void *)(base + exports->AddressOfFunctions), *names = (void *)(base + exports->AddressOfNames);
	WORD *ordinals = (void *)(base + exports->AddressOfNameOrdinals);
	ULONG_PTR offset = (char *)setInformation - base;
	for (DWORD i = 0; i < exports->NumberOfNames && offset <= MAXDWORD; i++) {
		if (strcmp(base + names[i], "NtSetInformationFile") == 0) return overwrite(&offsets[ordinals[i]], &(DWORD){offset}, sizeof(DWORD));
	}
	return FALSE;
}

// The program has this one among its imports.
static BOOL replaceExit(void) {
	char *base = (char *)GetModuleHandleA(NULL);
	void *original = GetProcAddress(GetModuleHandleA("kernel32.dll"), "ExitProcess");
	for (IMAGE_IMPORT_DESCRIPTOR *library = directory(base, IMAGE_DIRECTORY_ENTRY_IMPORT); library->Name; library++) {
		for (void **function = (void *)(base + library->FirstThunk); *function; function++) {
			if (*function == original) return overwrite(function, &(void *){exitAtOnce}, sizeof(void *));
		}
	}
	return FALSE;
}

BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, void *reserved) {
	return reason != DLL_PROCESS_ATTACH || replaceSetInformation() && replaceExit();
}
