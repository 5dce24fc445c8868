// This fills two gaps of Wine 8, so that it runs a Go program as it is released. Every Go program loads a library of this name as it starts.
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

// Go looks the function up later, in ntdll's table of exports. That holds offsets of 32 bits, so this library is linked to lie just above ntdll.
BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, void *reserved) {
	if (reason != DLL_PROCESS_ATTACH) return TRUE;
	char *base = (char *)GetModuleHandleA("ntdll.dll");
	IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
	IMAGE_EXPORT_DIRECTORY *exports = (void *)(base + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress);
	DWORD *offsets = (void *)(base + exports->AddressOfFunctions), *names = (void *)(base + exports->AddressOfNames), protection;
	WORD *ordinals = (void *)(base + exports->AddressOfNameOrdinals);
	ULONG_PTR offset = (char *)setInformation - base;
	for (DWORD i = 0; i < exports->NumberOfNames && offset <= MAXDWORD; i++) {
		DWORD *entry = &offsets[ordinals[i]];
		if (strcmp(base + names[i], "NtSetInformationFile") == 0 && VirtualProtect(entry, sizeof *entry, PAGE_READWRITE, &protection)) {
			*entry = offset;
			return VirtualProtect(entry, sizeof *entry, protection, &protection);
		}
	}
	return FALSE;
}
